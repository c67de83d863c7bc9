# Makes stance_arena_imgui: SDL2, Dear ImGui and ImGui's SDL back ends, each installed or else fetched.
function(stance_add_arena_dependencies)
    set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)

    # The renderer back end needs SDL_RenderGeometry, which is new in 2.0.18.
    find_package(SDL2 2.0.18 CONFIG QUIET)
    set(sdl SDL2::SDL2)
    if(NOT TARGET SDL2::SDL2)
        set(SDL_SHARED OFF CACHE BOOL "")
        set(SDL_STATIC ON CACHE BOOL "")
        set(SDL_TEST OFF CACHE BOOL "")
        set(SDL2_DISABLE_INSTALL ON CACHE BOOL "")
        FetchContent_Declare(SDL2 GIT_REPOSITORY https://github.com/libsdl-org/SDL.git GIT_TAG release-2.32.8
                             GIT_SHALLOW ON)
        FetchContent_MakeAvailable(SDL2)
        set(sdl SDL2::SDL2-static)
    endif()

    # The back ends were renamed after 1.86, so the arena takes that version: Debian 12's, or the same from GitHub.
    # Debian has their headers beside ImGui's, and their sources among the package's examples.
    find_path(STANCE_ARENA_IMGUI_INCLUDE_DIR backends/imgui_impl_sdlrenderer.h PATH_SUFFIXES imgui)
    set(headers ${STANCE_ARENA_IMGUI_INCLUDE_DIR})
    cmake_path(SET prefix NORMALIZE ${headers}/../..)
    set(backends ${prefix}share/doc/libimgui-dev/examples/backends)
    find_library(STANCE_ARENA_IMGUI_LIBRARY libimgui.a)
    find_library(STANCE_STB_LIBRARY stb)
    if(EXISTS ${backends}/imgui_impl_sdlrenderer.cpp AND STANCE_ARENA_IMGUI_LIBRARY AND STANCE_STB_LIBRARY)
        set(imgui_libraries ${STANCE_ARENA_IMGUI_LIBRARY} ${STANCE_STB_LIBRARY})
    else()
        FetchContent_Declare(imgui GIT_REPOSITORY https://github.com/ocornut/imgui.git GIT_TAG v1.86 GIT_SHALLOW ON)
        FetchContent_MakeAvailable(imgui)
        set(headers ${imgui_SOURCE_DIR})
        set(backends ${imgui_SOURCE_DIR}/backends)
        file(GLOB imgui_sources ${imgui_SOURCE_DIR}/imgui*.cpp)
    endif()

    add_library(stance_arena_imgui STATIC ${imgui_sources} ${backends}/imgui_impl_sdl.cpp
                ${backends}/imgui_impl_sdlrenderer.cpp)
    target_include_directories(stance_arena_imgui SYSTEM PUBLIC ${headers} ${headers}/backends)
    target_compile_features(stance_arena_imgui PRIVATE cxx_std_11)
    target_compile_definitions(stance_arena_imgui PUBLIC SDL_MAIN_HANDLED)
    target_link_libraries(stance_arena_imgui PUBLIC ${imgui_libraries} ${sdl})
endfunction()

# Makes stance_arena_stb: stb_image_write for the screenshots, and stb_image for the test that looks at one.
function(stance_add_arena_stb)
    set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
    find_path(STANCE_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
    set(headers ${STANCE_STB_INCLUDE_DIR})
    if(NOT headers)
        # stb has no releases. This is the commit that Debian 12 ships.
        FetchContent_Declare(stb GIT_REPOSITORY https://github.com/nothings/stb.git
                             GIT_TAG 8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55)
        FetchContent_MakeAvailable(stb)
        set(headers ${stb_SOURCE_DIR})
    endif()

    file(CONFIGURE OUTPUT stance_arena_stb.cpp CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>\n")
    add_library(stance_arena_stb STATIC ${CMAKE_CURRENT_BINARY_DIR}/stance_arena_stb.cpp)
    target_include_directories(stance_arena_stb SYSTEM PUBLIC ${headers})
    target_compile_definitions(stance_arena_stb PRIVATE STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION
                               STBI_ONLY_PNG)
endfunction()

stance_add_arena_dependencies()
stance_add_arena_stb()
