"""Windows that are worked in play by keyboard, mouse or gamepad: tabs of tables and maps. Start with `tab`."""
