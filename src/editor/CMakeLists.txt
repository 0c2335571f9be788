find_package(CLI11 REQUIRED)
find_package(imgui REQUIRED CONFIG)
find_package(implot REQUIRED CONFIG)
find_package(PNG REQUIRED)
# ImGui keeps pointers into this library even after it has closed it, so being linked must keep it loaded.
find_library(OPENGL_LIBRARY OpenGL REQUIRED)
find_path(LIMPID_FONTS Ubuntu-R.ttf PATH_SUFFIXES fonts REQUIRED)
find_path(LIMPID_EGL_DRIVERS 50_mesa.json PATH_SUFFIXES share/glvnd/egl_vendor.d REQUIRED)

limpid_folder(views
  SOURCES
    actions.cpp canvas.cpp canvas_painter.cpp desk.cpp dialogs.cpp editor.cpp file_actions.cpp file_dialog.cpp forms.cpp
    inspector.cpp learning_dialogs.cpp page_view.cpp plots.cpp rule_pieces.cpp rules_panel.cpp scores_panel.cpp sidebar.cpp start_screen.cpp
    study_screen.cpp table_screen.cpp theme.cpp widgets.cpp window.cpp workspace.cpp
    tabs/curves.cpp tabs/method.cpp tabs/project.cpp tabs/rows.cpp tabs/study.cpp
  PUBLIC limpid::workbench imgui::imgui
  PRIVATE implot::implot glfw PNG::PNG ${OPENGL_LIBRARY})
target_compile_definitions(limpid_views
  PRIVATE LIMPID_FONTS="${LIMPID_FONTS}" LIMPID_EGL_DRIVERS="${LIMPID_EGL_DRIVERS}"
    LIMPID_EXAMPLES="${PROJECT_SOURCE_DIR}/examples" IMGUI_DEFINE_MATH_OPERATORS)

add_executable(limpid-editor main.cpp)
target_compile_definitions(limpid-editor PRIVATE LIMPID_VERSION="${PROJECT_VERSION}")
target_link_libraries(limpid-editor PRIVATE limpid::views CLI11::CLI11)
