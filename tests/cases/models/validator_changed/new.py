from pydantic import BaseModel, field_validator


class Doc(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def tidy(cls, name):
        return name.lower()
