"""Asking for literature notes."""

from fastapi import APIRouter

router = APIRouter()
