# Builds one message package that has no wheel: -DPACKAGE=<name> -DDEFINITIONS=<folder with msg/>.
cmake_minimum_required(VERSION 3.20)
project(${PACKAGE})

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
foreach(dependency builtin_interfaces std_msgs geometry_msgs)
  find_package(${dependency} REQUIRED)
  # The wheels export include paths that exist only where they were built.
  set_target_properties(${dependency}::${dependency}__rosidl_generator_py
    PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
endforeach()

file(GLOB messages RELATIVE ${DEFINITIONS} ${DEFINITIONS}/msg/*.msg)
list(TRANSFORM messages PREPEND "${DEFINITIONS}:")
rosidl_generate_interfaces(${PACKAGE} ${messages} DEPENDENCIES std_msgs geometry_msgs)
ament_package()
