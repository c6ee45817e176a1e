"""Works the whole menu, drawn with no window, by keys and clicks."""

import time

import numpy as np
import pytest
from imgui_bundle import imgui

from menu.choices import Choices
from menu.screen import Screen, screen_scale
from viewer3d.ui.backend import Ui


class Player:
    def __init__(self, ctx, size, readiness=1.0):
        self.size, self.scale, self.drives = size, screen_scale(size, 1.0), []
        self.readiness = readiness
        self.ui, self.target = Ui(ctx), ctx.simple_framebuffer(size)
        self.choices = Choices()
        self.screen = Screen(self.ui, self.choices)
        self.settle()

    def frame(self):
        if arguments := self.screen.build(self.target, system_scale=1.0, elapsed_s=0.02, readiness=self.readiness):
            self.drives.append(arguments)

    def settle(self):
        calm = 0
        for _ in range(5000):
            self.frame()
            calm = 0 if self.screen.is_stirring or self.screen.is_reading else calm + 1
            if calm == 3:
                return
            time.sleep(0.002)
        pytest.fail("the menu never came to rest")

    def queue(self, *keys):
        """Names of imgui's keys, joined by + to be held together."""
        for chord in keys:
            for down in (True, False):
                for name in chord.split("+"):
                    self.ui.io.add_key_event(imgui.Key[name], down)

    def press(self, *keys):
        for chord in keys:
            self.queue(chord)
            self.settle()

    def type(self, text):
        self.ui.io.add_input_characters_utf8(text)
        self.settle()

    def click(self, x_px, y_px):
        self.ui.io.add_mouse_pos_event(x_px / self.scale, y_px / self.scale)
        for down in (True, False):
            self.ui.io.add_mouse_button_event(0, down)
        self.settle()

    def look(self):
        self.ui.paint(self.target)
        return np.frombuffer(self.target.read(), np.uint8).reshape(*self.size[::-1], 3)[::-1]

    def places_coloured(self, colour):
        is_near = abs(np.arange(256) - np.multiply(colour[:3], 255)[:, None]) < 1
        red, green, blue = map(np.take, is_near, self.look().transpose(2, 0, 1))
        return np.argwhere(red & green & blue)[:, ::-1]
