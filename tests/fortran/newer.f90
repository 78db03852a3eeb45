! Needs LLVM 22: nowait, use_device_addr, and components that are mapped with their variable.
program newer
  use iso_c_binding
  use omp_lib
  implicit none
  type grid
    real, allocatable :: cells(:)
  end type
  type(grid) :: whole
  real, allocatable, target :: late(:), shared(:), copy(:)
  type(c_ptr) :: address
  integer :: i

  allocate(whole%cells(1000), late(1000), shared(1000), copy(1000), source=1.0)
  !$omp target teams distribute map(tofrom: whole)
  do i = 1, 1000
    whole%cells(i) = whole%cells(i) + i
  end do
  if (sum(whole%cells) /= 501500) stop 3

  shared = 5
  !$omp target data map(to: shared)
  !$omp target data use_device_addr(shared)
  address = c_loc(shared)
  !$omp end target data
  i = omp_target_memcpy(c_loc(copy), address, 4000_c_size_t, 0_c_size_t, 0_c_size_t, &
                        omp_get_initial_device(), omp_get_default_device())
  !$omp end target data
  if (sum(copy) /= 5000) stop 4

  late = 7
  !$omp target map(tofrom: late) nowait
  late = late + 1
  !$omp end target
  ! unsynchronized-access late
  print *, sum(late) > 0
  !$omp taskwait
end program
