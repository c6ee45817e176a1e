"""A rectangle on the screen, and ways to cut it up. Positions are in points from the top left."""

from typing import NamedTuple

GAP_PT = 12.0

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def corners(self) -> tuple[Point, Point]:
        return (self.x, self.y), (self.right, self.bottom)

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: Point | None) -> bool:
        return point is not None and 0 <= point[0] - self.x < self.width and 0 <= point[1] - self.y < self.height

    def inset(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def cut_left(self, width: float, gap: float = GAP_PT) -> tuple["Box", "Box"]:
        """That much, and the rest. The other cuts give the same."""
        return self._replace(width=width), Box(self.x + width + gap, self.y, self.width - width - gap, self.height)

    def cut_right(self, width: float, gap: float = GAP_PT) -> tuple["Box", "Box"]:
        return self.cut_left(self.width - width - gap, gap)[::-1]

    def cut_top(self, height: float, gap: float = GAP_PT) -> tuple["Box", "Box"]:
        return self._replace(height=height), Box(self.x, self.y + height + gap, self.width, self.height - height - gap)

    def cut_bottom(self, height: float, gap: float = GAP_PT) -> tuple["Box", "Box"]:
        return self.cut_top(self.height - height - gap, gap)[::-1]

    def columns(self, count: int, gap: float = GAP_PT) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [Box(self.x + index * (width + gap), self.y, width, self.height) for index in range(count)]
