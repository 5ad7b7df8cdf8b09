# The vDSO is RISC-V code that the library of models carries as data.
set(vdso_source ${PROJECT_SOURCE_DIR}/components/os/vdso)
set(vdso_image ${PROJECT_BINARY_DIR}/vdso.so)
add_custom_command(OUTPUT ${vdso_image}
  COMMAND ${Python_EXECUTABLE} -m ziglang clang --target=riscv64-linux -march=rv64im_zicsr
          -mabi=lp64 -O2 -Wall -Wextra -Werror -fPIC -ffreestanding -fasynchronous-unwind-tables
          -fomit-frame-pointer -mno-relax -c ${vdso_source}/image.c -o vdso.o
  COMMAND ${Python_EXECUTABLE} -m ziglang ld.lld -shared -soname=linux-vdso.so.1 --hash-style=both
          --eh-frame-hdr --no-undefined -z rodynamic -T ${vdso_source}/image.lds vdso.o
          -o ${vdso_image}
  DEPENDS ${vdso_source}/image.c ${vdso_source}/image.lds ${vdso_source}/clocks.h)
set_source_files_properties(components/os/vdso/vdso.cc PROPERTIES
  COMPILE_DEFINITIONS FARSIDE_VDSO_IMAGE="${vdso_image}" OBJECT_DEPENDS ${vdso_image})
