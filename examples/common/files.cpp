#include "common/files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "common/say.hpp"

namespace example {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(const char* verb, const std::string& path) {
    const char* const cause = std::strerror(errno);
    throw std::runtime_error{text("cannot ", verb, " \"", path, "\": ", cause)};
}

}  // namespace

std::vector<std::byte> read_file(const std::string& path) {
    const File file{std::fopen(path.c_str(), "rb"), std::fclose};
    if (!file) fail("read", path);
    std::vector<std::byte> bytes;
    for (int byte = 0; (byte = std::fgetc(file.get())) != EOF;) bytes.push_back(static_cast<std::byte>(byte));
    if (std::ferror(file.get()) != 0) fail("read", path);
    return bytes;
}

void write_file(const std::string& path, std::span<const std::byte> bytes) {
    const File file{std::fopen(path.c_str(), "wb"), std::fclose};
    const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size();
    if (!written || std::fflush(file.get()) != 0) fail("write", path);
}

}  // namespace example
