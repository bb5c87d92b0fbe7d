from pydantic import AliasChoices, BaseModel, Field


class Doc(BaseModel):
    colour: str = Field(validation_alias=AliasChoices("colour", "color"))
