"""The same table in PhysX 4.1, Unity's physics engine, to check the simulator against."""
