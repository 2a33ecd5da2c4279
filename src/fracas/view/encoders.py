"""Write frames to a .gif or an .mp4 one at a time, through FFmpeg's libraries."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import av
import av.filter
import numpy as np
from numpy.typing import NDArray

Rgb = NDArray[np.uint8]

_GIF_COLOURS = 128
_MP4_BITS_PER_PIXEL = 0.07  # At the most: 2 Mbit/s for the default film.


class Format(NamedTuple):
    """What makes a film of a few megabytes."""

    size: tuple[int, int]
    fps: int
    seconds: float


FORMATS = {".gif": Format((640, 360), 20, 10), ".mp4": Format((1280, 720), 30, 20)}


def write_mp4(path: Path, frames: Iterable[Rgb], size: tuple[int, int], fps: int) -> None:
    most = str(max(int(size[0] * size[1] * fps * _MP4_BITS_PER_PIXEL), 100_000))
    options = {"crf": "21", "preset": "veryfast", "maxrate": most, "bufsize": most}
    with av.open(str(path), "w", options={"movflags": "faststart"}) as file:
        stream = file.add_stream("libx264", fps, options)
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, "yuv420p"
        _encode(file, stream, map(_video_frame, frames))


def write_gif(path: Path, frames: Iterable[Rgb], samples: list[Rgb], fps: int) -> None:
    """With one palette and no dithering, a frame need hold only the pixels that have changed."""
    graph, options = av.filter.Graph(), f"max_colors={_GIF_COLOURS}"
    sheet = _video_frame(np.vstack(samples))
    pictures, colours = _inlet(graph, _video_frame(samples[0])), _inlet(graph, sheet)
    choose, apply = graph.add("palettegen", options), graph.add("paletteuse", "dither=none")
    pictures.link_to(apply)
    colours.link_to(choose)
    choose.link_to(apply, 0, 1)
    apply.link_to(graph.add("buffersink"))
    graph.configure()
    colours.push(sheet)
    colours.push(None)

    def in_palette() -> Iterator[Any]:
        for number, rgb in enumerate(frames):
            pictures.push(_video_frame(rgb, number))
            yield graph.pull()

    with av.open(str(path), "w") as file:
        stream: Any = file.add_stream("gif", fps)
        codec = stream.codec_context
        (codec.height, codec.width), codec.pix_fmt = samples[0].shape[:2], "pal8"
        _encode(file, stream, in_palette())


def _video_frame(rgb: Rgb, number: int = 0) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(rgb, "rgb24")
    frame.pts = number
    return frame


def _inlet(graph: av.filter.Graph, like: av.VideoFrame) -> Any:
    return graph.add("buffer", f"video_size={like.width}x{like.height}:pix_fmt=rgb24:time_base=1")


def _encode(file: Any, stream: Any, frames: Iterable[Any]) -> None:
    for number, frame in enumerate(frames):
        frame.pts, frame.time_base = number, 1 / stream.codec_context.framerate
        file.mux(stream.encode(frame))
    file.mux(stream.encode())
