#include "common/terminal.hpp"

#include <csignal>

#ifdef _WIN32
#include <conio.h>
#include <windows.h>
#else
#include <poll.h>
#include <termios.h>
#include <unistd.h>
#endif

namespace example {
namespace {

volatile std::sig_atomic_t interrupted = 0;

void note_interrupt(int /*signal*/) { interrupted = 1; }

#ifdef _WIN32

DWORD saved_mode = 0;

void take_over() {
    const HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    if (GetConsoleMode(output, &saved_mode)) SetConsoleMode(output, saved_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void hand_back() { SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), saved_mode); }

std::optional<char> read_key() {
    if (_kbhit() == 0) return std::nullopt;
    const int code = _getch();
    if (code != 0 && code != 0xE0) return static_cast<char>(code);
    switch (_getch()) {
    case 'H': return 'w';
    case 'K': return 'a';
    case 'P': return 's';
    case 'M': return 'd';
    default: return std::nullopt;
    }
}

#else

std::optional<termios> saved_mode;

void take_over() {
    termios mode{};
    if (tcgetattr(STDIN_FILENO, &mode) != 0) return;  // keys may come from a pipe too
    saved_mode = mode;
    mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

void hand_back() {
    if (saved_mode) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*saved_mode);
}

std::optional<char> read_byte() {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, 0) <= 0) return std::nullopt;
    char byte = 0;
    return read(STDIN_FILENO, &byte, 1) == 1 ? byte : Terminal::quit;
}

std::optional<char> read_key() {
    const std::optional<char> byte = read_byte();
    if (byte != '\x1b' || !read_byte()) return byte;
    // An escape sequence: its parameters, and then a letter that names the key.
    char last = '0';
    while (last >= '0' && last <= '?') last = read_byte().value_or('~');
    if (last < 'A' || last > 'D') return std::nullopt;
    return "wsda"[last - 'A'];
}

#endif

}  // namespace

Terminal::Terminal() {
    std::signal(SIGINT, note_interrupt);
    std::signal(SIGTERM, note_interrupt);
    take_over();
}

Terminal::~Terminal() {
    hand_back();
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
}

std::optional<char> Terminal::key() { return interrupted != 0 ? quit : read_key(); }

}  // namespace example
