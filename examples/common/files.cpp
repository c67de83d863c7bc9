#include "common/files.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "common/say.hpp"

namespace example {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(const char* verb, const std::string& path, const std::error_code& error) {
    throw std::runtime_error{text("cannot ", verb, " \"", path, "\": ", error.message())};
}

std::error_code write_and_close(std::FILE* file, std::span<const std::byte> bytes) {
    if (file == nullptr) return last_error();
    std::error_code error;
    if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) error = last_error();
    if (std::fclose(file) != 0 && !error) error = last_error();
    return error;
}

std::error_code replace(const fs::path& target, std::span<const std::byte> bytes) {
    std::string draft;
    std::FILE* file = nullptr;
    for (int attempt = 0; file == nullptr; ++attempt) {
        draft = text(target.string(), ".draft", attempt);
        file = std::fopen(draft.c_str(), "wbx");  // x: never over another file
        if (file == nullptr && errno != EEXIST) return last_error();
    }
    std::error_code error = write_and_close(file, bytes);
    if (!error) fs::rename(draft, target, error);
    if (error) std::remove(draft.c_str());
    return error;
}

}  // namespace

std::vector<std::byte> read_file(const std::string& path) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) fail("read", path, last_error());
    std::vector<std::byte> bytes;
    for (int byte = std::fgetc(file); byte != EOF; byte = std::fgetc(file))
        bytes.push_back(static_cast<std::byte>(byte));
    const std::error_code error = std::ferror(file) != 0 ? last_error() : std::error_code{};
    std::fclose(file);
    if (error) fail("read", path, error);
    return bytes;
}

void write_file(const std::string& path, std::span<const std::byte> bytes) {
    std::error_code error;
    if (fs::is_other(path, error)) {
        // A device or a pipe is written to, not replaced.
        error = write_and_close(std::fopen(path.c_str(), "wb"), bytes);
    } else {
        const fs::path behind_links = fs::canonical(path, error);
        error = replace(error ? fs::path{path} : behind_links, bytes);
    }
    if (error) fail("write", path, error);
}

}  // namespace example
