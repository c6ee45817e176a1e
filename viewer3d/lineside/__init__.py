"""What moves beside the line: point blades, animated scenery and road traffic."""
