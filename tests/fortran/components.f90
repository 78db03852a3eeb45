! Needs LLVM 22: teams, and derived types with allocatable components.
program components
  implicit none
  integer, parameter :: n = 1000
  type grid
    real(8), allocatable :: cells(:)
    real :: edges(0:399)
  end type
  type(grid) :: wide, exact, copy, whole
  real(8) :: total
  integer :: i

  allocate(wide%cells(n), exact%cells(n), whole%cells(n), source=1d0)
  wide%edges = 2
  ! oversized-range wide%cells: map(tofrom: wide%cells(101:200))
  ! oversized-range wide%edges: map(to: wide%edges(100:199))
  !$omp target teams distribute parallel do map(tofrom: wide%cells) map(to: wide%edges(20:299))
  do i = 101, 200
    wide%cells(i) = wide%cells(i) + wide%edges(i - 1)
  end do
  print *, sum(wide%cells)

  total = 0
  !$omp target teams distribute parallel do reduction(+: total) map(tofrom: exact%cells)
  do i = 1, n
    exact%cells(i) = exact%cells(i) * i
    total = total + exact%cells(i)
  end do
  ! Only this assignment reads what came back.
  copy = exact
  print *, total, sum(copy%cells)

  whole%edges = 1
  !$omp target teams distribute map(tofrom: whole)
  do i = 1, n
    whole%cells(i) = whole%cells(i) + whole%edges(mod(i, 400))
  end do
  print *, sum(whole%cells)
end program
