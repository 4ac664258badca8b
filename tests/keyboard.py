"""Real key presses for the window on the virtual screen, through X11's test extension."""

import ctypes
import time


class Keyboard:
    """Keys have X11's names, such as "Up" and "space"."""

    def __init__(self):
        self._x11, self._test = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._x11.XOpenDisplay.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._x11.XOpenDisplay(None))

    def press(self, key, is_down=True):
        code = self._x11.XKeysymToKeycode(self._display, self._x11.XStringToKeysym(key.encode()))
        self._test.XTestFakeKeyEvent(self._display, code & 0xFF, is_down, 0)
        self._x11.XSync(self._display, 0)

    def tap(self, key):
        self.press(key)
        time.sleep(0.02)
        self.press(key, False)

    def close(self):
        self._x11.XCloseDisplay(self._display)
