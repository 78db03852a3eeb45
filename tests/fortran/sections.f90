! Columns, planes and strings, mapped more widely than they are used.
program sections
  implicit none
  integer, parameter :: first = 3
  real :: a(200, 50)
  real, allocatable :: b(:, :, :), c(:, :), d(:, :, :)
  character(8) :: names(100)
  character(:), allocatable :: text
  integer :: i, j, length

  a = 1
  allocate(b(100, 10, 6), c(-1:398, 4), d(16, 10, 3), source=2.0)
  j = 7
  ! oversized-range a: map(tofrom: a(1:40, j))
  ! oversized-range b: map(tofrom: b(:, 3:4, 2))
  ! oversized-range c: map(tofrom: c(3:102, 2))
  !$omp target parallel do map(tofrom: a(:, j)) map(tofrom: b(:, 1:10, 2)) &  ! (of three)
  !$omp& map(tofrom: c(first:302, 2))
  do i = 1, 100
    if (i <= 40) a(i, j) = a(i, j) + 1
    b(i, 3:4, 2) = b(i, 3:4, 2) + i
    c(i + 2, 2) = c(i + 2, 2) + i
  end do
  do j = 1, 2
    ! oversized-range d: map(tofrom: d(:, 1:ubound(d, 2) - 8, j))
    !$omp target map(tofrom: d(:, :, j))
    d(:, 1:2, j) = d(:, 1:2, j) * (j + 5)
    !$omp end target
  end do
  print *, sum(a), sum(b), sum(c), sum(d)

  call columns(3, 4)

  names = 'abc'
  text = repeat('x', 500)
  ! oversized-range names: map(to: names(51:100))
  !$omp target map(to: names) map(to: text) map(from: length)
  length = index(text, 'y')
  do i = 51, 100
    if (names(i) == 'abc') length = length + 1
  end do
  !$omp end target
  print *, length

contains

  subroutine columns(rows, planes)
    integer, intent(in) :: rows, planes
    real :: fixed(100, 0:4, 3), automatic(100, rows, planes)
    real, allocatable :: dynamic(:, :, :)
    fixed = 5
    automatic = 7
    allocate(dynamic(100, 6, 5), source=8.0)
    fixed(:, 2, 3) = 6
    !$omp target map(to: fixed(:, 2, 3), automatic(:, 2, 3)) map(tofrom: dynamic(:, 2, 3))
    dynamic(:, 2, 3) = dynamic(:, 2, 3) + fixed(:, 2, 3) * automatic(:, 2, 3)
    !$omp end target
    print *, sum(dynamic)
  end subroutine
end program
