from elsewhere import Stamped
from pydantic import BaseModel


class Doc(Stamped, BaseModel):
    size: int
