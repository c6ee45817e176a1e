"""Makes the `World` of a frame from the scene and the things that move: culls them, and works out the light."""

from collections.abc import Sequence

from common.arrays import frozen
from common.conditions import Season, Weather
from viewer3d.conditions import Conditions
from viewer3d.culling import cull
from viewer3d.gpu.sprites import sprite_instances
from viewer3d.graphics import Graphics
from viewer3d.model import PLACEMENT
from viewer3d.moment import Moment
from viewer3d.scene import joined
from viewer3d.things import Things
from viewer3d.world import World


class WorldViewer:
    def __init__(self, graphics: Graphics, season: Season, weather: Weather) -> None:
        self.conditions = Conditions(season, weather)
        self._graphics = graphics

    def world(self, moment: Moment, things: Sequence[Things]) -> World:
        scene, view, graphics = moment.scene, moment.view, self._graphics
        moving = joined([rows for each in things for rows in (*each.placements, *each.interior)], PLACEMENT)
        sight = view.sight(moment.aspect, graphics)
        draws, opaque, instances, triangles = cull(
            sight, scene.models, scene.meshes, scene.parts, scene.placements, moving
        )
        uniforms = view.uniforms(moment.aspect, graphics, moment.ambience.sky, moment.clock_s)
        sprites = sprite_instances([rows for each in things for rows in each.sprites], view.eye)
        return World(uniforms, frozen(instances), frozen(draws)[:opaque], draws[opaque:], triangles, sprites)
