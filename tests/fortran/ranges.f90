! Each kind of array, mapped more widely than it is used.
! needed: 18500
module fields
  implicit none
  real(8) :: table(0:999)
  real(8), allocatable :: t(:, :)
end module

program ranges
  use fields
  implicit none
  real, target :: store(2000)
  real, pointer :: view(:)
  real :: cube(4, 5, -10:29), plane(0:9, 0:99), strip(1200), total
  integer :: i, j

  table = 1
  allocate(t(0:9, 5:104), source=2d0)
  ! oversized-range t: map(tofrom: t(:, 11:60))
  ! oversized-range table: map(to: table(8:59))
  !$omp target parallel do map(tofrom: t) map(to: table)
  do j = 11, 60
    t(:, j) = t(:, j) + table(j - 1) + table(j - 3)
  end do
  print *, sum(t)

  store = 3
  view(-99:) => store(1001:2000)
  ! oversized-range view: map(tofrom: view(1:100))
  !$omp target map(tofrom: view)
  view(1:100) = 2 * view(1:100)
  !$omp end target
  print *, sum(store)

  cube = 4
  ! oversized-range cube: map(to: cube(:, :, -2:3))
  !$omp target map(to: cube(:, :, -5:20)) map(from: total)
  total = sum(cube(:, :, -2:3)) + maxval(cube(:, :, 0))
  !$omp end target
  print *, total

  plane = 5
  call explicit_shape(plane, 9, 99)
  call assumed_shape(store)
  call automatic(1000)
  strip = [(i, i = 1, 1200)]
  do i = 1, 3
    call window(strip, 400 * i - 399, 400 * i)
  end do
  print *, sum(plane), sum(store), sum(strip)

contains

  subroutine explicit_shape(u, nx, ny)
    integer, intent(in) :: nx, ny
    real, intent(inout) :: u(0:nx, 0:ny)
    integer :: i, j
    ! oversized-range u: map(tofrom: u(:, 20:39))
    !$omp target parallel do collapse(2) map(tofrom: u)
    do j = 20, 39
      do i = 0, nx
        u(i, j) = u(i, j) + j
      end do
    end do
  end subroutine

  subroutine assumed_shape(x)
    real, intent(inout) :: x(-3:)
    integer :: i
    ! oversized-range x: map(tofrom: x(-3:96))
    !$omp target parallel do map(tofrom: x)
    do i = -3, 96
      x(i) = x(i) + i
    end do
  end subroutine

  subroutine automatic(n)
    integer, intent(in) :: n
    integer(8) :: work(n)
    integer :: i
    work = 6
    ! oversized-range work: map(tofrom: work(901:1000))
    !$omp target parallel do map(tofrom: work)
    do i = n - 99, n
      work(i) = work(i) * i
    end do
    print *, sum(work)
  end subroutine

  subroutine window(y, first, last)
    real, intent(inout) :: y(:)
    integer, intent(in) :: first, last
    integer :: i
    ! oversized-range y: map(tofrom: y(first + 100:last - 100))
    !$omp target parallel do map(tofrom: y(first:last))
    do i = first + 100, last - 100
      y(i) = y(i) + i
    end do
  end subroutine
end program
