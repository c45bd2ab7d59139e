"""The database of a study with people. `web/` runs the study, and `report/` analyses it."""
