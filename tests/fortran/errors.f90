! One mistake in each procedure.
program errors
  implicit none
  integer, parameter :: n = 1000
  call past_the_section
  call read_before_written
  call printed_without_update
  call intrinsic_without_update
  call read_in_without_update
  call assigned_without_update
  call boundary_overwritten
  call deallocated_too_soon
  call scalar_left_on_device
  call pointer_component
  call device_address_on_host
contains
  subroutine past_the_section
    real :: short(0:n)
    integer :: i
    short = 1
    ! out-of-range short: map(tofrom: short(0:1000))
    !$omp target parallel do map(tofrom: short(0:n - 1))
    do i = 0, n
      short(i) = short(i) + 1
    end do
    print *, short(1)
  end subroutine

  subroutine read_before_written
    real :: sums(n)
    sums = 1
    ! uninitialized-read sums: map(tofrom: sums)
    !$omp target map(from: sums)
    sums = sums + 1
    !$omp end target
    if (any(sums == -1)) print *, 'unlikely'
  end subroutine

  subroutine printed_without_update
    integer :: shown(10)
    shown = 1
    !$omp target data map(tofrom: shown)
    !$omp target
    shown = shown + 1
    !$omp end target
    ! stale-data shown
    print *, shown
    !$omp end target data
  end subroutine

  subroutine intrinsic_without_update
    real(8), allocatable :: matrix(:, :), square(:, :)
    allocate(matrix(20, 20), source=1d0)
    !$omp target data map(tofrom: matrix)
    !$omp target
    matrix = matrix * 2
    !$omp end target
    ! stale-data matrix
    square = cshift(matrix, 1)
    !$omp end target data
    print *, norm2(square)
  end subroutine

  subroutine read_in_without_update
    integer :: settings(8), total
    character(20) :: line
    settings = 0
    line = '1 2 3 4 5 6 7 8'
    !$omp target data map(to: settings)
    read(line, *) settings
    ! stale-data settings
    !$omp target map(from: total)
    total = sum(settings)
    !$omp end target
    !$omp end target data
    print *, total
  end subroutine

  subroutine assigned_without_update
    real, allocatable :: old(:), new(:)
    real :: total
    allocate(old(n), new(n), source=1.0)
    call random_number(new)
    !$omp target data map(to: old)
    old = new
    ! stale-data old
    !$omp target map(from: total)
    total = dot_product(old, old)
    !$omp end target
    !$omp end target data
    print *, total > 0
  end subroutine

  subroutine boundary_overwritten
    real :: grid(10, 0:11)
    integer :: j
    grid = 7
    ! clobbered-host-data grid: map(from: grid(:, 2:9))
    ! oversized-range grid: map(from: grid(:, 2:9))
    !$omp target parallel do map(from: grid)
    do j = 2, 9
      grid(:, j) = j
    end do
    print *, sum(grid(:, 2:9))
  end subroutine

  subroutine deallocated_too_soon
    real, allocatable, save :: gone(:)
    allocate(gone(n))
    ! freed-while-mapped gone
    ! never-unmapped gone
    !$omp target enter data map(alloc: gone)
    deallocate(gone)
  end subroutine

  subroutine scalar_left_on_device
    integer :: found
    found = 0
    ! lost-write found
    !$omp target
    found = 42
    !$omp end target
    print *, found
  end subroutine

  subroutine pointer_component
    type list
      real, pointer :: items(:)
    end type
    type(list) :: shallow(2)
    real :: first
    allocate(shallow(1)%items(n), source=1.0)
    ! unmapped-access shallow
    !$omp target map(to: shallow) map(from: first)
    first = shallow(1)%items(1)
    !$omp end target
    print *, first
  end subroutine

  subroutine device_address_on_host
    use iso_c_binding
    use omp_lib
    type(c_ptr) :: memory
    real, pointer :: far(:)
    memory = omp_target_alloc(4_c_size_t * n, 0)
    call c_f_pointer(memory, far, [n])
    ! wrong-address-space
    far(1) = 1
    call omp_target_free(memory, 0)
  end subroutine
end program
