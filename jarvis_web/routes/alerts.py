"""What has happened to the library's papers."""

from fastapi import APIRouter

router = APIRouter()
