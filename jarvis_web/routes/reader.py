"""What the reader shows beside a paper: its references, figures and citing papers."""

from fastapi import APIRouter

router = APIRouter()
