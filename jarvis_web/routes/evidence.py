"""The evidence table."""

from fastapi import APIRouter

router = APIRouter()
