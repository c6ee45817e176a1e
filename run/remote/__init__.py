"""The simulator on another computer: `serving` runs it alone, and `joining` gives a viewer its doors over a network.

server:  listening (sockets) -> room (seats, clock) -> watches (queries), frames (snapshots) -> wire
viewer:  dialing (socket) -> link (thread) -> feed (checks) -> playout (timing) -> remote_simulator (the doors)

`address`, `greeting` and `dialing` know nothing of the simulator, so the menu can use them.
"""
