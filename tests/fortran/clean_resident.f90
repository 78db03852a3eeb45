! Arrays that stay on the device: in modules, behind swapped pointers and under associate names.
module store
  implicit none
  real, allocatable :: weights(:, :)
  !$omp declare target(weights)
  type field
    real, allocatable :: values(:)
  contains
    procedure :: scale
  end type
contains
  real function weight(i)
    !$omp declare target
    integer, intent(in) :: i
    weight = sum(weights(i, :))
  end function

  subroutine send(x)
    real, intent(in) :: x(:)
    !$omp target enter data map(to: x)
  end subroutine

  subroutine fetch(x)
    real, intent(inout) :: x(:)
    !$omp target exit data map(from: x)
  end subroutine

  subroutine add_weights(x)
    real, intent(inout) :: x(:)
    real :: scratch
    integer :: i
    !$omp target
    do i = 1, size(x)
      scratch = weight(i)
      x(i) = x(i) + scratch
    end do
    !$omp end target
  end subroutine

  subroutine scale(this)
    class(field), intent(inout) :: this
    integer :: i
    associate (values => this%values)
      !$omp target parallel do map(tofrom: values)
      do i = 1, 500
        values(i) = i * values(i)
      end do
    end associate
  end subroutine
end module

program resident
  use store
  implicit none
  real, allocatable, target :: long(:), short(:), odd(:), even(:)
  real, pointer :: old(:), new(:), swap(:)
  type(field) :: pressure
  integer :: i, step

  allocate(weights(1000, 3), long(1000), short(500), source=1.0)
  !$omp target enter data map(to: weights)
  call send(long)
  call send(short)
  call add_weights(long)
  call add_weights(short)
  call fetch(long)
  call fetch(short)
  !$omp target exit data map(delete: weights)
  print *, sum(long), sum(short)

  odd = [(i, i = 1, 100)]
  even = 3 * odd
  old => odd
  new => even
  !$omp target data map(tofrom: odd, even)
  do step = 1, 4
    !$omp target parallel do
    do i = 1, 100
      new(i) = new(i) + old(i)
    end do
    swap => old
    old => new
    new => swap
  end do
  !$omp end target data
  print *, sum(odd), sum(even)

  allocate(pressure%values(500), source=2.0)
  call pressure%scale
  print *, sum(pressure%values)
end program
