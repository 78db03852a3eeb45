! One mistake in each procedure, with a cure that can be applied as it is worded.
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
  call scalar_left_on_device
  call result_left_on_device
  call read_by_host_threads
  call block_of_a_matrix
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
    print *, &
      shown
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

  subroutine scalar_left_on_device
    integer :: found
    found = 0
    ! lost-write found: map(tofrom: found)
    !$omp target
    found = 42
    !$omp end target
    print *, found
  end subroutine

  subroutine add_up(values, total)
    real, intent(in) :: values(n / 2)
    real, intent(inout) :: total
    integer :: i
    ! lost-write total: map(tofrom: total)
    !$omp target map(to: values)
    !$omp parallel do reduction(+: total)
    do i = 1, n / 2
      total = total + values(i)
    end do
    !$omp end target
  end subroutine

  subroutine result_left_on_device
    real :: values(n / 2), result
    call random_number(values)
    result = 0
    call add_up(values, result)
    print *, result > 0
  end subroutine

  subroutine read_by_host_threads
    integer :: counts(100), twice(100), i
    counts = 17
    !$omp target data map(to: counts)
    !$omp target
    counts = counts + 1
    !$omp end target
    ! stale-data counts
    !$omp parallel do &
    !$omp schedule(static)
    do i = 1, 100
      twice(i) = 2 * counts(i)
    end do
    !$omp end target data
    print *, sum(twice)
  end subroutine

  subroutine block_of_a_matrix
    real, allocatable :: plate(:, :)
    allocate(plate(20, 30), source=9.0)
    ! out-of-range plate: map(tofrom: plate(:, 2:29))
    !$omp target map(tofrom: plate(2:19, 2:29))
    plate(2:19, 2:29) = plate(2:19, 2:29) + 1
    !$omp end target
    print *, sum(plate)
  end subroutine
end program
