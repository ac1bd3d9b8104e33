"""The drawing as pixels, and in a window. The libraries are imported only when needed."""

import io
import os
import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image


def picture(svg: str) -> "Image":
    import resvg_py
    from font_source_sans_pro import font_files_ttf
    from PIL import Image

    # Our own font keeps the picture alike everywhere; the system's have the letters that it lacks.
    fonts = [font_files_ttf["SourceSansPro"], font_files_ttf["SourceSansProSemibold"]]
    return Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg, font_files=fonts))).convert("RGB")


class Window:
    """Opens with its first picture. Once a person closes it, it shows no more."""

    def __init__(self) -> None:
        self._screen: Any = None
        self._dismissed, self._due = False, 0.0

    def show(self, image: "Image", frames_a_second: float) -> None:
        if self._dismissed:
            return
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        import pygame

        if self._screen is None:
            pygame.display.init()
            self._screen = pygame.Window("Skyenv", image.size)
        time.sleep(max(0, self._due - time.monotonic()))
        self._due = time.monotonic() + 1 / frames_a_second
        self._screen.get_surface().blit(pygame.image.frombytes(image.tobytes(), image.size, "RGB"))
        self._screen.flip()
        if any(event.type == pygame.WINDOWCLOSE for event in pygame.event.get()):
            self._dismissed = True
            self.close()

    def close(self) -> None:
        if self._screen is not None:
            self._screen.destroy()
            self._screen = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()  # a copy of an environment opens its own
