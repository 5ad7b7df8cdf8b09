// Each flag of the calls on files is honoured, or fails as on Linux.
#define _GNU_SOURCE
#include <dirent.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "os_flags.h"

enum { LARGE_FILE = 0100000, MANDATORY_LOCK = 32, UNKNOWN = 0x10000 };

static char buffer[300000];

static long size_of(int file) { return lseek(file, 0, SEEK_END); }

static void opening(char** unused) {
  file_of("file", "text");
  FAILS(open(".", O_RDONLY | O_CREAT, 0600), EISDIR);
  FAILS(open("new", O_CREAT | O_DIRECTORY, 0600), EINVAL);
  FAILS(open("file/", O_RDONLY), ENOTDIR);
  const int neither = open("file", 3);
  FAILS(read(neither, buffer, 1), EBADF);
  FAILS(write(neither, buffer, 1), EBADF);
  const int kept = O_RDWR | O_APPEND | O_SYNC | O_NOFOLLOW | O_NOATIME;
  const int file = open("file", kept | O_CLOEXEC | O_CREAT | O_NOCTTY, 0600);
  CHECK(fcntl(file, F_GETFL) == (kept | LARGE_FILE));
  CHECK(fcntl(file, F_SETFL, O_NONBLOCK) == 0);
  CHECK(fcntl(file, F_GETFL) == (O_RDWR | O_SYNC | O_NOFOLLOW | O_NONBLOCK | LARGE_FILE));

  FAILS(memfd_create("name", 64), EINVAL);
  FAILS(memfd_create(memset(buffer, 'n', 250), 0), EINVAL);
  FAILS(syscall(SYS_memfd_create, NULL, 0), EFAULT);
  limit(RLIMIT_NOFILE, file + 1);
  FAILS(fcntl(file, F_DUPFD, file + 1), EINVAL);
  FAILS(open("file", O_RDWR | O_TRUNC), EMFILE);
  CHECK(size_of(file) == 4);
}

static void paths_only(char** unused) {
  file_of("file", "text");
  const int path = open("file", O_PATH | O_RDWR | O_TRUNC);
  struct stat status;
  CHECK(fstat(dup(path), &status) == 0 && status.st_size == 4 && fcntl(path, F_GETFL) == O_PATH);
  CHECK(fchdir(open(".", O_PATH)) == 0);
  const long calls[] = {SYS_read,      SYS_write,      SYS_lseek,     SYS_fchmod,
                        SYS_fchown,    SYS_fsync,      SYS_ioctl,     SYS_ftruncate,
                        SYS_fallocate, SYS_getdents64, SYS_fadvise64, SYS_utimensat};
  for (int index = 0; index < 12; ++index) FAILS(syscall(calls[index], path, 0, 0, 0), EBADF);
  FAILS(flock(path, LOCK_SH), EBADF);
  FAILS(fcntl(path, F_SETFL, 0), EBADF);
  struct pollfd entry = {path, POLLIN};
  CHECK(poll(&entry, 1, 0) == 1 && entry.revents == POLLNVAL);
  CHECK(symlink("file", "link") == 0);
  CHECK(readlinkat(open("link", O_PATH | O_NOFOLLOW), "", buffer, 99) == 4);
  FAILS(readlinkat(path, "", buffer, 99), ENOENT);
}

static void path_flags(char** unused) {
  const int file = file_of("file", "text");
  FAILS(fstatat(AT_FDCWD, "file", (void*)buffer, UNKNOWN), EINVAL);
  CHECK(fstatat(AT_FDCWD, "file", (void*)buffer, AT_NO_AUTOMOUNT) == 0);
  CHECK(syscall(SYS_statx, file, NULL, AT_EMPTY_PATH, 0, buffer) == 0);
  FAILS(syscall(SYS_statx, AT_FDCWD, "file", 0x6000, 0, buffer), EINVAL);
  FAILS(syscall(SYS_statx, AT_FDCWD, "file", 0, 1U << 31, buffer), EINVAL);
  FAILS(syscall(SYS_faccessat2, AT_FDCWD, "file", R_OK, UNKNOWN), EINVAL);
  FAILS(fchownat(AT_FDCWD, "file", -1, -1, UNKNOWN), EINVAL);
  FAILS(utimensat(AT_FDCWD, "file", NULL, UNKNOWN), EINVAL);
  FAILS(syscall(SYS_utimensat, file, NULL, NULL, AT_SYMLINK_NOFOLLOW), EINVAL);
  FAILS(linkat(AT_FDCWD, "file", AT_FDCWD, "twin", UNKNOWN), EINVAL);
  FAILS(unlinkat(AT_FDCWD, "file", UNKNOWN), EINVAL);
  CHECK(access("file", F_OK) == 0 && access("twin", F_OK) != 0);
}

static void permissions(char** unused) {
  CHECK(mkdir("folder", 0755) == 0);
  file_of("folder/file", "text");
  CHECK(chmod("folder", 0555) == 0);
  FAILS(open("folder/new", O_CREAT | O_WRONLY, 0600), EACCES);
  FAILS(open("folder", O_TMPFILE | O_WRONLY, 0600), EACCES);
  FAILS(unlink("folder/file"), EACCES);
  FAILS(rename("folder/file", "moved"), EACCES);
  CHECK(chmod("folder", 0644) == 0);
  FAILS(open("folder/file", O_RDONLY), EACCES);
  FAILS(chdir("folder"), EACCES);
  CHECK(chmod("folder", 0755) == 0 && unlink("folder/file") == 0);
  const int folder = open("folder", O_RDONLY);
  CHECK(rmdir("folder") == 0);
  FAILS(syscall(SYS_getdents64, folder, buffer, 999), ENOENT);
}

static const char* link_to(int file) { return sprintf(buffer, "/dev/fd/%d", file), buffer; }

static int give_name(int file, const char* name) {
  return linkat(AT_FDCWD, link_to(file), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
}

static void descriptor_links(char** unused) {
  const int file = file_of("file", "text");
  char text[PAGE] = {0};
  CHECK(read(open(link_to(file), O_RDONLY), text, 9) == 4);
  CHECK(readlink(link_to(file), text, PAGE) > 0 && strcmp(strrchr(text, '/'), "/file") == 0);
  FAILS(access(link_to(99), F_OK), ENOENT);
  int ends[2], listed = 0;
  CHECK(pipe(ends) == 0 && write(open(link_to(ends[1]), O_WRONLY), "x", 1) == 1);
  CHECK(read(ends[0], text, 9) == 1);
  DIR* const folder = opendir("/proc/self/fd");
  while (readdir(folder) != NULL) ++listed;
  CHECK(listed == 2 + dirfd(folder) + 1);

  FAILS(open(".", O_TMPFILE | O_RDONLY, 0600), EINVAL);
  CHECK(give_name(open(".", O_TMPFILE | O_WRONLY, 0600), "named") == 0 &&
        access("named", F_OK) == 0);
  FAILS(give_name(open(".", O_TMPFILE | O_WRONLY | O_EXCL, 0600), "never"), ENOENT);
  CHECK(unlink("file") == 0);
  FAILS(give_name(file, "never"), ENOENT);
}

static volatile int released;

static void* lock_whole(void* file) {
  return (void*)(long)(flock((long)file, LOCK_EX) == 0 && released);
}

static void whole_locks(char** unused) {
  const int one = file_of("file", "text"), other = open("file", O_RDONLY), twin = dup(one);
  FAILS(flock(one, 7), EINVAL);
  CHECK(flock(one, MANDATORY_LOCK | LOCK_EX) == 0);
  CHECK(flock(one, LOCK_SH) == 0 && flock(other, LOCK_SH | LOCK_NB) == 0);
  FAILS(flock(one, LOCK_EX | LOCK_NB), EAGAIN);
  CHECK(flock(other, LOCK_UN) == 0 && flock(one, LOCK_EX) == 0 && flock(twin, LOCK_EX) == 0);
  FAILS(flock(other, LOCK_SH | LOCK_NB), EAGAIN);
  const pthread_t waiter = start(lock_whole, other);
  close(one);
  usleep(10000);
  released = 1;
  close(twin);
  CHECK(join(waiter));
}

static struct flock found;

static int lock(int file, int command, short type, long start, long length) {
  found = (struct flock){.l_type = type, .l_start = start, .l_len = length};
  return fcntl(file, command, &found);
}

static void* lock_record(void* file) {
  return (void*)(long)(lock((long)file, F_OFD_SETLKW, F_RDLCK, 0, 0) == 0 && released);
}

static void record_locks(char** unused) {
  const int one = file_of("file", "text"), other = open("file", O_RDONLY);
  FAILS(lock(one, F_SETLK, 9, 0, 0), EINVAL);
  FAILS(lock(one, F_SETLK, F_RDLCK, 3, -4), EINVAL);
  FAILS(lock(one, F_GETLK, F_UNLCK, 0, 0), EINVAL);
  FAILS(lock(other, F_SETLK, F_WRLCK, 0, 0), EBADF);
  CHECK(lock(one, F_SETLK, F_WRLCK, 0, 10) == 0 && lock(one, F_SETLK, F_WRLCK, 20, -10) == 0);
  CHECK(lock(other, F_GETLK, F_WRLCK, 0, 0) == 0 && found.l_type == F_UNLCK);
  CHECK(lock(other, F_OFD_GETLK, F_RDLCK, 5, 1) == 0 && found.l_len == 20 &&
        found.l_pid == getpid());
  CHECK(flock(other, LOCK_EX | LOCK_NB) == 0 && lock(one, F_SETLK, F_UNLCK, 5, 2) == 0);
  CHECK(lock(other, F_OFD_SETLK, F_RDLCK, 5, 2) == 0);
  FAILS(lock(other, F_OFD_SETLK, F_RDLCK, 5, 3), EAGAIN);
  CHECK(lock(one, F_GETLK, F_WRLCK, 0, 0) == 0 && found.l_start == 5 && found.l_pid == -1);
  const pthread_t waiter = start(lock_record, other);
  usleep(10000);
  released = 1;
  close(dup(one));
  CHECK(join(waiter));
}

static void allocating(char** unused) {
  enum { KEEP = 1, PUNCH = 2, ZERO = 16 };
  const int file = file_of("file", "abcdef");
  int ends[2];
  CHECK(pipe(ends) == 0);
  FAILS(fallocate(file, 0, 0, 0), EINVAL);
  FAILS(fallocate(open("file", O_RDONLY), 0, 0, 1), EBADF);
  FAILS(fallocate(ends[1], 0, 0, 1), ESPIPE);
  FAILS(fallocate(file, PUNCH, 0, 1), EOPNOTSUPP);
  CHECK(fallocate(file, KEEP, 0, 99) == 0 && fallocate(file, 0, 0, 2) == 0 && size_of(file) == 6);
  CHECK(fallocate(file, PUNCH | KEEP, 1, 2) == 0 && fallocate(file, PUNCH | KEEP, 5, 99) == 0);
  CHECK(pread(file, buffer, 99, 0) == 6 && memcmp(buffer, "a\0\0de\0", 6) == 0);
  if (fallocate(file, ZERO, 4, 4) == 0 || errno != EOPNOTSUPP)  // tmpfs lacks it.
    CHECK(pread(file, buffer, 99, 0) == 8 && memcmp(buffer, "a\0\0d\0\0\0\0", 8) == 0);
  CHECK(posix_fadvise(file, 0, 0, 9) == EINVAL && posix_fadvise(file, 0, -1, 0) == EINVAL);
  CHECK(posix_fadvise(ends[0], 0, 0, 0) == ESPIPE && lseek(open("/dev/null", 0), 9, SEEK_SET) == 0);
}

static void size_limit(char** unused) {
  const int file = file_of("file", "text");
  block(SIGXFSZ);
  limit(RLIMIT_FSIZE, 10);
  CHECK(write(file, buffer, 99) == 6 && take(SIGXFSZ, NULL) == -1);
  FAILS(write(file, buffer, 1), EFBIG);
  CHECK(take(SIGXFSZ, NULL) == SIGXFSZ && ftruncate(file, 10) == 0);
  FAILS(ftruncate(file, 11), EFBIG);
  FAILS(truncate("file", 11), EFBIG);
  FAILS(fallocate(file, 0, 0, 11), EFBIG);
  CHECK(size_of(file) == 10);
}

static void pipes(char** unused) {
  int ends[2];
  FAILS(pipe2(ends, O_APPEND), EINVAL);
  CHECK(pipe(ends) == 0 && ioctl(ends[1], FIONBIO, &(int){1}) == 0);
  CHECK(ioctl(ends[1], FIOCLEX) == 0 && fcntl(ends[1], F_GETFD) == FD_CLOEXEC);
  FAILS(ioctl(open(".", O_RDONLY), FIONREAD, buffer), ENOTTY);
  CHECK(fcntl(ends[0], F_SETPIPE_SZ, 5000) == 2 * PAGE &&
        write(ends[1], buffer, 99999) == 2 * PAGE);
  FAILS(fcntl(ends[0], F_SETPIPE_SZ, PAGE), EBUSY);
  struct pollfd entries[] = {{ends[0], POLLRDNORM}, {file_of("file", ""), POLLWRNORM}};
  CHECK(poll(entries, 2, 0) == 2 && entries[0].revents == POLLRDNORM);
  FAILS(pwrite(ends[0], buffer, 1, 0), ESPIPE);
  FAILS(readv(ends[0], (struct iovec[]){{buffer, 1}, {buffer, -1}}, 2), EINVAL);
}

static void sending(char** unused) {
  const int from = file_of("from", "text"), to = file_of("to", "");
  CHECK(write(from, buffer, sizeof buffer) == sizeof buffer);
  off_t offset = 1;
  CHECK(sendfile(to, from, &offset, MEBIBYTE) == sizeof buffer + 3 && offset == size_of(from));
  CHECK(sendfile(to, from, NULL, 9) == 0 && size_of(to) == sizeof buffer + 3);
  FAILS(sendfile(to, from, &(off_t){-1}, 9), EINVAL);
  int ends[2];
  CHECK(pipe(ends) == 0 && lseek(from, 0, SEEK_SET) == 0);
  CHECK(sendfile(ends[1], from, NULL, MEBIBYTE) == 65536 && lseek(from, 0, SEEK_CUR) == 65536);
  CHECK(read(ends[0], buffer, 4) == 4 && memcmp(buffer, "text", 4) == 0);
}

int main(int argc, char** argv) {
  CASE(opening);
  CASE(paths_only);
  CASE(path_flags);
  CASE(permissions);
  CASE(descriptor_links);
  CASE(whole_locks);
  CASE(record_locks);
  CASE(allocating);
  CASE(size_limit);
  CASE(pipes);
  CASE(sending);
  return 2;
}
