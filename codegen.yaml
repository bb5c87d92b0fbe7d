jobs:
