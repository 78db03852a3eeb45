! Adds the first halves of two arrays, and maps them whole.
program whole_arrays
  implicit none
  integer, parameter :: n = 1000000
  integer, allocatable :: a(:), b(:), total(:)
  integer :: i

  a = [(i, i = 1, n)]
  b = 2 * a
  total = -a
  call add_halves(a, b, total)
  print *, total(n / 2)

contains

  subroutine add_halves(a, b, total)
    integer, intent(in) :: a(:), b(:)
    integer, intent(inout) :: total(:)
    integer :: i, half

    half = size(a) / 2
    !$omp target parallel do map(to: a, b) map(from: total)
    do i = 1, half
      total(i) = a(i) + b(i)
    end do
  end subroutine
end program
