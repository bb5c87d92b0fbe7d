// The functions of the case `spelling.h`, and what C++ makes of its constants and records.
#include "spelling.h"

using namespace ocr;

extern "C" {
std::size_t ocr_calls = 41;

Mode ocr_next(Mode mode, bool wraps) noexcept { return wraps && mode == Mode::Page ? Mode::Line : Mode::Page; }
int ocr_in_namespace(Level level) { return level + 1; }
std::int32_t ocr_width(const Box &box) { return box.is_set ? box.width() : 0; }
Box::Point ocr_corner(Box box, Box::Side side) { return box.corners[side]; }
double ocr_far(Far point) { return 2 * point.x; }
long long ocr_unwire(Wire wire) { return wire.value + wire.tag; }
Engine::State ocr_state() { return Engine::State::Busy; }
int ocr_visit(Callback callback, void *data) { return callback(WORD, data); }

double fact(int index) {
    const double facts[] = {
        double(ocr::kDots), double(kMask), kScale, kGlobalDots, double(kTwice), double(kLetter), sizeof kLetter,
        double(kIsWide), double(Mode::Page), double(Turn::Line), double(Turn::Left), double(kDefault),
        double(OCR_LAST_MODE), OCR_BOX_BYTES, alignof(Box), offsetof(Box, on_move), sizeof(Wire), alignof(Aligned),
        sizeof(Handle), sizeof(Level),
    };
    return facts[index];
}
}
