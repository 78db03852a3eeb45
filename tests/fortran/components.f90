! Derived types, with allocatable components and without.
program components
  implicit none
  integer, parameter :: n = 1000
  type grid
    real(8), allocatable :: cells(:)
    real :: edges(0:399)
  end type
  type(grid) :: wide, exact, copy, late
  type particle
    integer(1) :: flag
    complex :: charge
    character(3) :: tag
    real(8) :: x(3)
    integer :: id
  end type
  type(particle) :: made(100), half_made(100)
  type(particle), allocatable :: swarm(:)
  real(8) :: total
  integer :: i

  allocate(wide%cells(n), exact%cells(n), source=1d0)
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

  ! A component that is only written on the device still needs its bounds there.
  late%edges = 1
  allocate(late%cells(0:399))
  !$omp target teams distribute map(from: late%cells) map(to: late%edges)
  do i = 0, 399
    late%cells(i) = i + late%edges(i)
  end do
  print *, sum(late%cells)

  ! Nothing writes the padding of `made`, which is no fault.
  half_made = particle(1, (1, 2), 'abc', 3, 4)
  ! clobbered-host-data half_made: map(tofrom: half_made)
  !$omp target parallel do map(from: made) map(from: half_made)
  do i = 1, 100
    made(i) = particle(2, cmplx(i, 0), 'def', 5, i)
    half_made(i)%flag = 2
    half_made(i)%charge%re = i
    half_made(i)%tag = 'ghi'
    half_made(i)%x = i
    half_made(i)%id = i
  end do
  print *, sum(half_made%id)

  swarm = made
  ! oversized-range swarm: map(tofrom: swarm(1:30))
  !$omp target parallel do map(tofrom: swarm)
  do i = 1, 30
    swarm(i)%x = swarm(i)%x + swarm(i)%id
  end do
  print *, sum(swarm%x(1))
end program
