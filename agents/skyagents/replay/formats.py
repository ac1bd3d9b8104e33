"""Frames as the content of a file."""

import html
import io
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from skyagents.replay.frames import Frame
from skyenv.render.pixels import picture

MOST_GIF_FRAMES = 600
_FRAME_MS, _LAST_FRAME_MS = 1200, 4000


def as_page(frames: Iterable[Frame], title: str) -> bytes:
    page = Template((files(__package__) / "page.html").read_text(encoding="utf-8"))
    parts = (
        f"<template>{frame.drawing}<pre>{html.escape(_story(frame))}</pre></template>\n"
        for frame in frames
    )
    return page.substitute(title=html.escape(title), frames="".join(parts)).encode()


def _story(frame: Frame) -> str:
    return "\n".join(frame.lines).strip("\n")


def as_gif(frames: Iterable[Frame]) -> bytes:
    from PIL import Image

    first, *rest = (
        picture(frame.drawing).quantize(method=Image.Quantize.FASTOCTREE) for frame in frames
    )
    times, content = [*[_FRAME_MS] * len(rest), _LAST_FRAME_MS], io.BytesIO()
    first.save(content, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    return content.getvalue()
