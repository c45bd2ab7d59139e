"""Looking after the Unity project from Python: its model, its generated C#, and its builds."""
