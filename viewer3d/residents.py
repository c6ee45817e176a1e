"""Keeps account, on the loader thread, of the models and textures that are on the graphics card.

Adding a model queues its upload and the loading of any texture that is not there yet. Textures are shared between
models, and go when the last model that uses them does.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from common.sources import Stamp, stamp_of
from demo import standins
from msts.pixels import Alpha, Texture
from viewer3d.gpu.store import Store, Stored
from viewer3d.model import Model, ModelBuilder
from viewer3d.scene import DRAW, Drawable
from viewer3d.scenery.textures import TextureUse, load_texture, surface_for, texture_use, variant_of

_NOT_STORED = Stored(0)


class _Texture:
    stored, alpha = _NOT_STORED, Alpha.NONE


class Resident:
    """A model without its vertices. `drawable` may be asked for once its uploads have finished."""

    def __init__(self, model: Model, textures: list[tuple[_Texture, _Texture]]) -> None:
        self.stored, self.textures = _NOT_STORED, textures
        self._radius_m, self._meshes, self._parts, self._materials = (
            model.radius_m,
            model.meshes,
            model.parts,
            model.materials,
        )

    @cached_property
    def drawable(self) -> Drawable:
        by_material = [
            (
                surface_for(material, image.alpha),
                material.wrap,
                image.stored.name,
                detail.stored.name,
                self.stored.name,
                0,
                0,
                0,
                0,
                variant_of(material),
            )
            for material, (image, detail) in zip(self._materials, self.textures, strict=True)
        ]
        parts = np.array(by_material, DRAW).take(self._parts["material"])
        parts["first_index"], parts["indices"] = self._parts["first_index"], self._parts["indices"]
        return Drawable(self._radius_m, self._meshes, parts)


class Residents:
    def __init__(
        self,
        store: Store,
        submit: Callable[..., Future[Any]],
        when_done: Callable[[Future[Any], Callable[[Any], None]], None],
        demo: Path,
    ) -> None:
        self.nothing = Resident(ModelBuilder().build(), [])
        self._store, self._submit, self._when_done = store, submit, when_done
        self._plain_detail = str(demo / standins.DETAIL_TEXTURE)
        self._models: list[Resident] = []
        self._textures: dict[tuple[TextureUse, Stamp], _Texture] = {}
        """A file that has been changed is another texture."""

    def add(self, model: Model) -> Resident:
        if not len(model.meshes):
            return self.nothing
        textures = [
            (
                self._texture(texture_use(material)),
                self._texture(TextureUse(material.detail, False, self._plain_detail))
                if material.detail
                else _Texture(),
            )
            for material in model.materials
        ]
        resident = Resident(model, textures)
        self._models.append(resident)
        self._when_done(self._store.add_model(model), partial(setattr, resident, "stored"))
        return resident

    def add_all(self, models: Iterable[Model]) -> list[Resident]:
        return [self.add(model) for model in models if len(model.meshes)]

    def keep_only(self, residents: Iterable[Resident], scene_version: int) -> None:
        kept = set(residents)
        textures = {texture for resident in kept for pair in resident.textures for texture in pair}
        self._store.retire([model.stored for model in self._models if model not in kept], scene_version)
        self._store.retire([each.stored for each in self._textures.values() if each not in textures], scene_version)
        self._models = [resident for resident in self._models if resident in kept]
        self._textures = {key: texture for key, texture in self._textures.items() if texture in textures}

    def _texture(self, use: TextureUse) -> _Texture:
        key = use, stamp_of(use.file)
        if key not in self._textures:
            self._textures[key] = _Texture()
            self._when_done(self._submit(use.file, load_texture, use), partial(self._upload, self._textures[key]))
        return self._textures[key]

    def _upload(self, texture: _Texture, image: Texture | None) -> None:
        if image:
            texture.alpha = image.alpha
            self._when_done(self._store.add_texture(image), partial(setattr, texture, "stored"))
