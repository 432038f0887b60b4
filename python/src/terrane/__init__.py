"""Terrane's terrain as NumPy arrays. One Terrane process starts with the first call, and answers all later ones."""

from ._process import close
from .camera import Camera, Frame
from .errors import TerraneError, TerraneWarning
from .jobs import bake, export, generate, generate_seeds, render
from .terrain import Grid, Hits, Terrain, Window, load

__all__ = [
    "Camera",
    "Frame",
    "Grid",
    "Hits",
    "Terrain",
    "TerraneError",
    "TerraneWarning",
    "Window",
    "bake",
    "close",
    "export",
    "generate",
    "generate_seeds",
    "load",
    "render",
]
