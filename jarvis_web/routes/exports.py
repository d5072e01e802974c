"""Exporting and importing bibliographies."""

from fastapi import APIRouter

router = APIRouter()
