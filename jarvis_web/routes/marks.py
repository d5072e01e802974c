"""Highlights and comments made in the app."""

from fastapi import APIRouter

router = APIRouter()
