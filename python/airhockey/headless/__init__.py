"""The simulator behind the ML-Agents protocol, launched just as a Unity build is."""
