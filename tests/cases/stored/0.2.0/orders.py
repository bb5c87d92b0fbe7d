from enum import Enum
from typing import Optional

from pydantic import BaseModel, Field


class State(str, Enum):
    OPEN = "open"
    PAID = "paid"


class Order(BaseModel):
    user_id: int = Field(alias="userId")
    count: int = Field(default=1, ge=1)
    state: State = State.OPEN
    note: Optional[str] = None
