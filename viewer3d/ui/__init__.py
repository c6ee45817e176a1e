"""The window, the imgui backend and the theme, shared by the menu and the game. Nothing here imports the simulator."""
