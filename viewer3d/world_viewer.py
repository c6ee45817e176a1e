"""Makes the `World` of a frame from the scene and the things that move: culls them, and works out the light."""

import itertools
from collections.abc import Sequence
from functools import partial

import numpy as np

from common.arrays import Records, frozen
from viewer3d import uniforms
from viewer3d.cascades import Cascade, Cascades
from viewer3d.culling import cull
from viewer3d.graphics import Graphics
from viewer3d.model import PLACEMENT
from viewer3d.moment import Moment, Where
from viewer3d.precipitation import Precipitation
from viewer3d.roofs import Roofs
from viewer3d.scene import Scene, joined
from viewer3d.sky import Sky
from viewer3d.things import BEAM, Things, sprite_instances
from viewer3d.tunnels import Cover
from viewer3d.world import Pass, Shading, World

_NEAR_M, _INTERIOR_NEAR_M = 0.5, 0.03
_DISTANT_NEAR = 0.3
"""Of the view distance. Mountains sink away before they come as near: see `placing.glsl`."""
_DRY_WITHIN_M = {Where.CAB: 3.0, Where.COACH: 3.0}
_FAINTEST_SHADOW = 0.004
_NOTHING = np.empty(0, PLACEMENT)


class WorldViewer:
    def __init__(self, graphics: Graphics) -> None:
        self._graphics, self._cascades = graphics, Cascades(graphics.shadow_radii_m)
        self._precipitation, self._roofs = Precipitation(), Roofs()
        self._lit: tuple[Sky, Records] | None = None
        self._shadows: tuple[Pass, ...] = ()
        self._shadowed_version = -1

    def world(self, moment: Moment, things: Sequence[Things]) -> World:
        scene, view, sky = moment.scene, moment.view, moment.ambience.sky
        moving = joined([rows for each in things for rows in each.placements], PLACEMENT)
        inside = joined([rows for each in things for rows in each.interior], PLACEMENT)
        beams = joined([rows for each in things for rows in each.beams], BEAM)
        sight = view.sight(moment.aspect, self._graphics)
        block = self._block(moment, sight)
        self._set_tunnels(block, moment.cover)
        tunnels = moment.cover.in_sight
        if len(beams) and (sky.darkness > 0 or tunnels > 0):
            uniforms.set_beams(block, beams, view.eye)
        new_shadows = self._cast_shadows(block, moment, sight, moving, inside)
        drops = self._set_drops(block, moment)
        roofs = self._roofs.over(moment, block, partial(_seen_from, block, moment, sight, _NOTHING)) if drops else None
        lamp = max((each.interior_light for each in things), default=0.0)
        is_spotlit = sky.darkness > 0 or moment.ambience.air.lying > 0
        return World(
            _culled(block, sight, scene, scene.placements, moving),
            sky.table,
            moment.cover.heights_m,
            self._interior(block, moment, sight, inside, lamp) if len(inside) else None,
            self._distant(block, moment, sight) if len(scene.distant) else None,
            self._shadows,
            sprite_instances([rows for each in things for rows in each.sprites], view.eye),
            drops,
            stars=sky.darkness > 0.5,
            least_shading=Shading.TUNNELS if tunnels else Shading.SPOTLIT if is_spotlit else Shading.PER_VERTEX,
            roofs=roofs,
            new_shadows=new_shadows,
        )

    def _block(self, moment: Moment, sight: Records) -> Records:
        if not self._lit or self._lit[0] is not moment.ambience.sky:
            self._lit = moment.ambience.sky, uniforms.lit_block(moment.ambience)
        block, graphics = uniforms.copied(self._lit[1]), self._graphics
        uniforms.set_view(block, moment.view, moment.aspect, _NEAR_M, moment.clock_s)
        block["detail"], block["scenery_m"] = sight["detail"], graphics.view_distance_m
        block["horizon_m"] = graphics.horizon_m if len(moment.scene.distant) else graphics.view_distance_m
        return block

    def _set_tunnels(self, block: Records, cover: Cover) -> None:
        """Where looking for tunnels at each pixel is dear, it is done only while the eye is in one or facing one."""
        block["tunnels"] = 1.0 if self._graphics.shadow_radii_m else cover.in_sight
        block["underground"], block["ground_place"] = cover.underground, cover.place

    def _set_drops(self, block: Records, moment: Moment) -> int:
        air = moment.ambience.air
        drops = int(self._graphics.drops * min(air.rain + air.snow, 1.0) * (1 - moment.cover.underground))
        if drops:
            self._precipitation.set_uniforms(block, air, moment.view.eye, moment.elapsed)
            block["dry_m"] = _DRY_WITHIN_M.get(moment.stance.where, 0.6)
        return drops

    def _cast_shadows(
        self, block: Records, moment: Moment, sight: Records, moving: Records, inside: Records
    ) -> tuple[Pass, ...]:
        """Returns the passes that are new. None outlasts its scene, whose buffers may then be given up."""
        view, sky = moment.view, moment.ambience.sky
        if not self._graphics.shadow_radii_m or sky.key_light.max() < _FAINTEST_SHADOW:
            self._cascades.forget()
            self._shadows = ()
            return ()
        casters = joined([moving, inside], PLACEMENT) if len(inside) else moving
        moved = self._cascades.move(view, sky.to_light, indoors=len(inside) > 0)
        if moment.scene.version != self._shadowed_version:
            self._shadowed_version, moved = moment.scene.version, list(self._cascades.placed)
        passes = self._shadows = tuple(
            _seen_from(block, moment, sight, casters, cascade) if cascade else self._shadows[index]
            for index, cascade in enumerate(moved)
        )
        block["cascades"][0, : 3 * len(passes)] = np.concatenate(
            [each.rows(view.eye) for each in self._cascades.placed]
        )
        block["cascade_count"] = len(passes)
        return tuple(itertools.compress(passes, moved))

    def _interior(self, block: Records, moment: Moment, sight: Records, inside: Records, lamp: float) -> Pass:
        has_shadows = bool(self._graphics.shadow_radii_m)
        block = uniforms.indoors(block, lamp, moment.cover.underground, has_shadows=has_shadows)
        block["view_projection"] = moment.view.projection(moment.aspect, _INTERIOR_NEAR_M)
        return _culled(block, sight, moment.scene, _NOTHING, inside)

    def _distant(self, block: Records, moment: Moment, sight: Records) -> Pass:
        block, sight, graphics = uniforms.copied(block), sight.copy(), self._graphics
        block["view_projection"] = moment.view.projection(moment.aspect, _DISTANT_NEAR * graphics.view_distance_m)
        block["is_distant"], sight["distance_m"] = 1.0, graphics.horizon_m
        return _culled(block, sight, moment.scene, moment.scene.distant, _NOTHING)


def _seen_from(block: Records, moment: Moment, sight: Records, moving: Records, cascade: Cascade) -> Pass:
    block = uniforms.copied(block)
    block["view_projection"][0, :, :3] = cascade.rows(moment.view.eye).T
    block["view_projection"][0, :, 3] = 0, 0, 0, 1
    drawn = _culled(block, cascade.sight(sight), moment.scene, moment.scene.placements, moving)
    return drawn._replace(blended=drawn.blended[:0])


def _culled(block: Records, sight: Records, scene: Scene, standing: Records, moving: Records) -> Pass:
    draws, opaque, instances, triangles = cull(sight, scene.models, scene.meshes, scene.parts, standing, moving)
    return Pass(frozen(block), frozen(instances), frozen(draws)[:opaque], draws[opaque:], triangles)
