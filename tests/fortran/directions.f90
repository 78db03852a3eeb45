! Copies that nothing needs, and data that moves again and again.
! needed: 20000
program directions
  implicit none
  integer, parameter :: n = 1000
  real, allocatable :: input(:), output(:), spare(:), scratch(:), state(:), weights(:), kept(:)
  integer :: i, step

  allocate(input(n), output(n), spare(n), scratch(n), state(n), weights(n), kept(n))
  input = 1
  output = 2
  spare = 3
  ! wrong-direction input: map(to: input)
  ! wrong-direction output: map(from: output)
  ! unused-variable spare: map(alloc: spare)
  ! wrong-direction scratch: map(alloc: scratch)
  !$omp target parallel do map(tofrom: input) map(tofrom: output) map(to: spare) map(from: scratch)
  do i = 1, n
    scratch(i) = input(i) + i
    output(i) = 2 * scratch(i)
  end do
  print *, sum(output)

  state = [(i, i = 1, n)]
  weights = 0.5 * state
  do step = 1, 5
    ! round-trip state
    ! duplicate-transfer weights
    ! repeated-allocation state
    ! repeated-allocation weights
    !$omp target parallel do map(tofrom: state) map(to: weights)
    do i = 1, n
      state(i) = state(i) + weights(i)
    end do
  end do
  print *, maxval(state)

  ! never-unmapped kept
  !$omp target enter data map(alloc: kept)
end program
