"""What is drawn over the 3D view: the HUD, help, the threads overlay and the loading screen."""
