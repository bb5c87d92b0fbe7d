"""Orders, as a service stores them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field


class Item(BaseModel):
    sku: str
    count: int = Field(default=1, ge=1)


class Order(BaseModel):
    """One row of the orders table."""

    user_id: int = Field(alias="userId")
    status: Literal["open", "paid"]
    placed: datetime
    items: list[Item]
