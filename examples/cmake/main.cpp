#include <iostream>

#include "pool.h"

int main() { std::cout << "window " << param::Pool{}.window << "\n"; }
