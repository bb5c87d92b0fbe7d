from pydantic import BaseModel, Field


class Doc(BaseModel, serialize_by_alias=True):
    user_id: int = Field(alias="userId")
