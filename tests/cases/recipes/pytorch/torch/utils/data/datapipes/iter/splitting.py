@functional_datapipe("fork")
class Fork(IterDataPipe):
    def __init__(self, source, copies: int): ...


@functional_datapipe("demux")
class Demux(IterDataPipe):
    def __init__(self, source, ways: int = 2): ...
