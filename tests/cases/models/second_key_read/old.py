from pydantic import BaseModel, Field


class Doc(BaseModel):
    colour: str
